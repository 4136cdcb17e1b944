# The Python package, in build/python and installed: its module, its sources, its type stubs, and a
# launcher for each of its programs.

# The first python3 on the path often lacks the system's packages, so take one that has them.
function(crowdspin_python_has_packages result candidate)
  execute_process(COMMAND ${candidate} -c "import h5py, jinja2, matplotlib, openpyxl"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
if(SKBUILD)
  set(CROWDSPIN_PYTHON ${Python_EXECUTABLE})
endif()
find_program(CROWDSPIN_PYTHON python3 VALIDATOR crowdspin_python_has_packages REQUIRED
             DOC "A Python with h5py, Jinja2, Matplotlib and openpyxl")
set(Python_EXECUTABLE ${CROWDSPIN_PYTHON})
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

set(package ${PROJECT_BINARY_DIR}/python/crowdspin)
crowdspin_sources(sources src/python)
pybind11_add_module(crowdspin_python NO_EXTRAS ${sources})
set_target_properties(crowdspin_python PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(crowdspin_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(crowdspin_python PRIVATE crowdspin::commands)

set(package_source ${PROJECT_SOURCE_DIR}/postprocess/crowdspin)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${package_source} ${package_source}/*.py
     ${package_source}/*.pyi ${package_source}/*.html ${package_source}/py.typed)
foreach(name ${names})
  add_custom_command(OUTPUT ${package}/${name} DEPENDS ${package_source}/${name}
                     COMMENT "Copying ${name}"
                     COMMAND ${CMAKE_COMMAND} -E copy ${package_source}/${name} ${package}/${name})
  list(APPEND copies ${package}/${name})
endforeach()
add_custom_command(OUTPUT ${package}/commands.pyi DEPENDS crowdspin_python ${copies}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python
          ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0
          ${CROWDSPIN_PYTHON} -B -m crowdspin.stubs ${package}/commands.pyi)
add_custom_target(crowdspin_package ALL DEPENDS ${package}/commands.pyi)

set(programs report:report compare:compare import:importer nightly:nightly)
set(launcher ${CMAKE_CURRENT_SOURCE_DIR}/launcher.py.in)
configure_file(Launchers.cmake.in Launchers.cmake @ONLY)
include(${CMAKE_CURRENT_BINARY_DIR}/Launchers.cmake)
crowdspin_write_launchers(${PROJECT_BINARY_DIR}/bin ../python)

if(SKBUILD)  # pip makes the launchers, from pyproject.toml.
  set(package_folder ${SKBUILD_PLATLIB_DIR})
else()
  # The folder depends on the prefix, which is known only when installing.
  install(CODE "include([[${CMAKE_CURRENT_BINARY_DIR}/Launchers.cmake]])
                crowdspin_install_launchers(crowdspin_package_folder)")
  set(package_folder "\${crowdspin_package_folder}")
endif()
install(TARGETS crowdspin_python DESTINATION ${package_folder}/crowdspin COMPONENT wheel)
install(DIRECTORY ${package_source} DESTINATION ${package_folder} COMPONENT wheel
        PATTERN __pycache__ EXCLUDE)
install(FILES ${package}/commands.pyi DESTINATION ${package_folder}/crowdspin COMPONENT wheel)
