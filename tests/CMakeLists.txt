# The modules' own tests come from crowdspin_module. Here, each Python test file is one more.
# It shows as skipped if some of its tests were skipped and all the others passed.
file(GLOB scripts CONFIGURE_DEPENDS */test_*.py)
foreach(script ${scripts})
  file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${script})
  add_test(NAME ${name} COMMAND ${CROWDSPIN_PYTHON} -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "CROWDSPIN_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python"
    SKIP_REGULAR_EXPRESSION "\n([0-9]+ passed, )?[0-9]+ skipped(, [0-9]+ warnings?)? in ")
endforeach()
