include(GoogleTest)

# Highway compiles a *_simd.cpp file once for each target by including it, so it must stand alone.
function(crowdspin_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# The library crowdspin::NAME from src/NAME, and its test program from tests/NAME.
function(crowdspin_module name)
  cmake_parse_arguments(uses "" "" "PUBLIC;PRIVATE" ${ARGN})
  crowdspin_sources(sources src/${name})
  add_library(crowdspin_${name} STATIC ${sources})
  add_library(crowdspin::${name} ALIAS crowdspin_${name})
  set_target_properties(crowdspin_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY crowdspin_modules crowdspin_${name})
  target_compile_features(crowdspin_${name} PUBLIC cxx_std_20)
  target_include_directories(crowdspin_${name}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(crowdspin_${name} PUBLIC ${uses_PUBLIC} PRIVATE ${uses_PRIVATE})

  crowdspin_sources(tests tests/${name})
  if(CROWDSPIN_TESTS AND tests)
    add_executable(test_${name} ${tests})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_options(test_${name} PRIVATE -O1)  # gtest's macros are slow to optimize
    target_link_libraries(test_${name}
      PRIVATE crowdspin::${name} ${uses_PRIVATE} GTest::gmock GTest::gtest_main)
    # One entry for each test, so that a skipped one shows as skipped.
    gtest_discover_tests(test_${name} TEST_PREFIX ${name}/ DISCOVERY_MODE PRE_TEST
      DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
  endif()
endfunction()
