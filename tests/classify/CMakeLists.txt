file(GLOB formats CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(format ${formats})
  include(${format})
endforeach()
