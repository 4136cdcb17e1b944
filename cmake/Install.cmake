# The libraries as a CMake package, the examples and job scripts, and the Debian package. What
# pip installs is the component "wheel".
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/crowdspin)

get_property(modules GLOBAL PROPERTY crowdspin_modules)
install(TARGETS ${modules} EXPORT crowdspin)
install(EXPORT crowdspin NAMESPACE crowdspin:: FILE Targets.cmake DESTINATION ${package_folder})
install(DIRECTORY include/ TYPE INCLUDE)
write_basic_package_version_file(crowdspinConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/crowdspinConfig.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/crowdspinConfigVersion.cmake DESTINATION ${package_folder})

install(DIRECTORY input jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/crowdspin USE_SOURCE_PERMISSIONS
        COMPONENT wheel REGEX "jobs/(build|demo|setup)\\.sh$" EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE CITATION.cff TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The crowdspin developers")
set(CPACK_SET_DESTDIR ON)  # So that the Python package sees its true prefix.
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin python3-numpy python3-pandas
       python3-xarray python3-h5py python3-matplotlib python3-jinja2 python3-openpyxl)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-droid-fallback, python3-h5netcdf, python3-mpi4py")
include(CPack)
