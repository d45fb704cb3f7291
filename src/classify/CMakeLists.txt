limno_module(classify USES schema objects)

# Each subfolder is one format, and declares its own module.
file(GLOB formats CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(format ${formats})
  include(${format})
endforeach()
