#pragma once

namespace sonant {

// Reading a mapped file that has been cut short, or whose disk has gone, raises SIGBUS. From now on that ends the
// program with status 1, and a message that names the file.
void explain_bus_errors();

}  // namespace sonant
