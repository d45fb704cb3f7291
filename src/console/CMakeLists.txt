# Bundles console/ and embeds the result, so that the program serves its console with no other file.
find_program(NPM npm REQUIRED)

set(app ${PROJECT_SOURCE_DIR}/console)
set(installed ${app}/node_modules/.installed)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/console.js ${CMAKE_CURRENT_BINARY_DIR}/console.css)
file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS ${app}/src/*)

add_custom_command(
  OUTPUT ${installed}
  COMMAND ${NPM} install --no-package-lock --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch ${installed}
  DEPENDS ${app}/package.json
  WORKING_DIRECTORY ${app}
  COMMENT "Installing the console's packages"
  VERBATIM)
add_custom_command(
  OUTPUT ${bundle}
  COMMAND ${NPM} run --silent bundle -- --outdir=${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS ${installed} ${app_sources} ${app}/tsconfig.json
  WORKING_DIRECTORY ${app}
  COMMENT "Bundling the console"
  VERBATIM)
add_custom_target(console_bundle DEPENDS ${bundle})

limno_module(console USES api_server)
add_dependencies(console console_bundle)
target_compile_options(console PRIVATE --embed-dir=${CMAKE_CURRENT_BINARY_DIR} --embed-dir=${app}/static)
# A compiler cache does not look at embedded files, and would serve an old console.
set_target_properties(console PROPERTIES CXX_COMPILER_LAUNCHER "")
set_source_files_properties(assets.cc PROPERTIES OBJECT_DEPENDS "${bundle}")

# The bundle holds these libraries' code, so their notices go wherever the program does.
foreach(package d3-hierarchy diff lucide-preact preact)
  install(FILES ${app}/node_modules/${package}/LICENSE DESTINATION share/licenses/limno/${package})
endforeach()
