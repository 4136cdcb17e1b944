#include "cli/program.hpp"

int main(int count, char** words) {
  return crowdspin::cli::run_program(crowdspin::commands::all_commands(),
                                     {words + 1, words + count});
}
