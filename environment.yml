# Everything for building, running and testing crowdspin without root. See docs/installing.md.
name: crowdspin
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - git
  - pkg-config
  - openmpi
  - hdf5=*=mpi_openmpi*
  - libboost-devel
  - fftw
  - libhwy
  - eigen
  - igraph=0.10
  - fmt
  - icu
  - xxhash
  - zlib
  - libxml2-devel
  - python >=3.11
  - pip
  - pybind11
  - scikit-build-core
  - numpy
  - pandas
  - xarray
  - h5netcdf
  - mpi4py
  - h5py
  - matplotlib-base
  - jinja2
  - openpyxl
  # Tests and benchmarks
  - gtest
  - gmock
  - benchmark
  - pytest
  - scipy
  - psutil
  - networkx
  - nbclient
  - ipykernel
