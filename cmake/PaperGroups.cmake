# Builds input/groups.csv into the fieldstudy library, as one C++ initializer for each row.
set(table ${PROJECT_SOURCE_DIR}/input/groups.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} rows REGEX "^[0-9]")
list(TRANSFORM rows REPLACE ",," ",missing,")
list(TRANSFORM rows REPLACE "^([^,]*),([^,]*),(.*)$" "{\"\\1\",\"\\2\",\\3},")
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT generated/paper_groups.inc CONTENT "${rows}\n")
target_include_directories(crowdspin_fieldstudy PRIVATE ${PROJECT_BINARY_DIR}/generated)
