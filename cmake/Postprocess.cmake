# The Python commands: a launcher for each, in the build tree and in an installation.

# The first python3 on the path often lacks the system's packages, so take one that has them.
function(crowdspin_python_has_packages result candidate)
  execute_process(COMMAND ${candidate} -c "import h5py, jinja2, matplotlib, openpyxl"
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(CROWDSPIN_PYTHON python3 VALIDATOR crowdspin_python_has_packages REQUIRED
             DOC "A Python with h5py, Jinja2, Matplotlib and openpyxl")

function(crowdspin_python_command name module)
  set(package_folder ${PROJECT_SOURCE_DIR}/postprocess)
  configure_file(cmake/launcher.py.in bin/${name} @ONLY
                 FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                  WORLD_READ WORLD_EXECUTE)
  file(RELATIVE_PATH package_folder ${CMAKE_INSTALL_FULL_BINDIR}
       ${CMAKE_INSTALL_FULL_DATADIR}/crowdspin/python)
  configure_file(cmake/launcher.py.in launchers/${name} @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/launchers/${name} TYPE BIN)
endfunction()

crowdspin_python_command(crowdspin-report report)
crowdspin_python_command(crowdspin-compare compare)
crowdspin_python_command(crowdspin-import importer)
crowdspin_python_command(crowdspin-nightly nightly)
install(DIRECTORY postprocess/crowdspin DESTINATION ${CMAKE_INSTALL_DATADIR}/crowdspin/python
        PATTERN __pycache__ EXCLUDE)
