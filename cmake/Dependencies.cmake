# Read by this build and by the installed package, whose static libraries need the same targets.
find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(Eigen3 REQUIRED CONFIG)
find_package(fmt 9 REQUIRED CONFIG)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)

set(HDF5_PREFER_PARALLEL ON)
set(HDF5_NO_FIND_PACKAGE_CONFIG_FILE ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "crowdspin needs HDF5 built with MPI; the one in ${HDF5_INCLUDE_DIRS} is serial")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy libhwy-contrib)
pkg_check_modules(igraph REQUIRED IMPORTED_TARGET igraph>=0.10 igraph<1)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

set_property(TARGET MPI::MPI_C APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
             OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
set_property(TARGET Eigen3::Eigen APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
             EIGEN_DONT_PARALLELIZE)
# On x86 this leaves AVX3_DL (bit 7, with vector popcount), AVX3, AVX2 and the portable fallback.
# The mask drops the finer AVX-512 variants (bits 0 to 6) and SSE (bits 11 to 14).
set(unused_targets 0x787FLL)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(unused_targets 0xFFF8000LL)  # Arm keeps NEON: SVE's vectors cannot be members of a struct.
  # Highway's NEON includes these instructions. GCC leaves them out of implicit constructors, and
  # then cannot inline a vector's own, unless the whole file has them.
  set_property(TARGET PkgConfig::highway APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
               -march=armv8-a+crypto)
endif()
set_property(TARGET PkgConfig::highway APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS
             HWY_WANT_AVX3_DL HWY_DISABLED_TARGETS=${unused_targets})
