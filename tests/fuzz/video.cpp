#include "crowdspin/inputs/video.hpp"

#include "fuzz.hpp"

void crowdspin::fuzz::read(Case& input) {
  std::vector<std::string> files = input.files();
  files.resize(3);
  inputs::read_coded_video({{files[0]}, files[1], files[2], input.format()});
}
