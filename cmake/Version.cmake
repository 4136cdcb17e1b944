execute_process(COMMAND git --git-dir=${SOURCE}/.git describe --always --dirty --abbrev=12
                WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "crowdspin/commands/version.hpp"

const crowdspin::commands::Build crowdspin::commands::build{"@VERSION@", "@commit@", "@LIBRARIES@"};
]])
