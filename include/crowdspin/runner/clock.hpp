#pragma once

namespace crowdspin::runner {

/// Seconds since the program started.
double elapsed_seconds();

/// From now on SIGUSR1, SIGTERM and SIGINT only ask for a stop. A second SIGINT ends the program.
void catch_stop_signals();
bool stop_signalled();

}  // namespace crowdspin::runner
