cmake_minimum_required(VERSION 3.25)
project(crowdspin VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "Statistical physics of crowds on MPI and OpenMP")

option(CROWDSPIN_TESTS "Build the tests" OFF)
option(CROWDSPIN_BENCHMARKS "Build the benchmarks" OFF)
option(CROWDSPIN_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(CROWDSPIN_FUZZERS "Build the fuzzers, as tests/fuzz/run.sh does" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# The program and the Python module link the same objects, and so give the same bits.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)  # GCC 12 misreads std::string
if(CROWDSPIN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

if(SKBUILD)  # pip is building a wheel.
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(CMAKE_INSTALL_DATADIR ${SKBUILD_DATA_DIR}/share)
endif()
include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)
if(CROWDSPIN_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
endif()

# Base
crowdspin_module(core PUBLIC fmt::fmt
                 PRIVATE OpenMP::OpenMP_CXX Boost::headers PkgConfig::highway PkgConfig::xxhash)
crowdspin_module(settings PUBLIC crowdspin::core)
crowdspin_module(tasks PUBLIC crowdspin::core PRIVATE OpenMP::OpenMP_CXX)
# Science
crowdspin_module(network PUBLIC crowdspin::core PRIVATE PkgConfig::igraph)
crowdspin_module(cooperation PUBLIC crowdspin::network crowdspin::tasks
                 PRIVATE Boost::headers Eigen3::Eigen PkgConfig::highway)
crowdspin_module(fieldstudy PUBLIC crowdspin::core)
include(cmake/PaperGroups.cmake)
crowdspin_module(signal PUBLIC crowdspin::core
                 PRIVATE Boost::headers PkgConfig::fftw PkgConfig::highway)
crowdspin_module(maxent PUBLIC crowdspin::core PRIVATE Eigen3::Eigen PkgConfig::highway)
crowdspin_module(information PUBLIC crowdspin::core PRIVATE PkgConfig::highway)
crowdspin_module(rhythms PUBLIC crowdspin::signal crowdspin::maxent crowdspin::information
                 PRIVATE Boost::headers Eigen3::Eigen)
crowdspin_module(flow PUBLIC crowdspin::rhythms PRIVATE Eigen3::Eigen PkgConfig::highway)
# Otherwise GCC copies the table behind Highway 1.0's Compress to the stack at every call on AVX2.
# It makes threads share local constants, which AddressSanitizer then takes to be out of scope.
if(NOT CROWDSPIN_SANITIZE)
  target_compile_options(crowdspin_signal PRIVATE -fmerge-all-constants)
  target_compile_options(crowdspin_flow PRIVATE -fmerge-all-constants)
endif()
# Studies
crowdspin_module(studies PUBLIC crowdspin::settings crowdspin::tasks crowdspin::cooperation
                                crowdspin::fieldstudy crowdspin::rhythms crowdspin::flow)
# Machinery
crowdspin_module(table PUBLIC crowdspin::core PRIVATE ICU::uc ZLIB::ZLIB PkgConfig::highway)
crowdspin_module(store PUBLIC crowdspin::tasks MPI::MPI_C PRIVATE hdf5::hdf5_hl hdf5::hdf5)
crowdspin_module(inputs
                 PUBLIC crowdspin::table crowdspin::store crowdspin::cooperation
                        crowdspin::fieldstudy
                 PRIVATE PkgConfig::igraph PkgConfig::xxhash)
crowdspin_module(options PUBLIC crowdspin::settings PRIVATE Boost::program_options)
crowdspin_module(runner PUBLIC crowdspin::store PRIVATE OpenMP::OpenMP_CXX)
# Front ends
crowdspin_module(commands
                 PUBLIC crowdspin::studies crowdspin::inputs crowdspin::options crowdspin::runner)
include(cmake/BuildVersion.cmake)
add_subdirectory(src/cli)
add_subdirectory(src/python)
include(cmake/Install.cmake)

if(CROWDSPIN_TESTS)
  add_subdirectory(tests)
endif()
if(CROWDSPIN_BENCHMARKS)
  add_subdirectory(tests/benchmarks)
endif()
if(CROWDSPIN_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
