#pragma once

namespace crowdspin::runner {

/// Seconds since the program started.
double elapsed_seconds();

/// From now on SIGUSR1 only asks for a stop.
void catch_stop_requests();
/// So do SIGTERM and SIGINT, once there is work to save. A second SIGINT ends the program.
void catch_termination();
bool stop_signalled();

}  // namespace crowdspin::runner
