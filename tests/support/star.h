/* A small star in the fixture, for the console's tests: `customer`, and `sales` that look it up.
 * A1 moves from Oslo to Bern on the 5th; C3 is absent from the 5th to the 9th. Runs 1 to 3 load the
 * customers, and run 4 the sales, of which sale 4 is for a customer that hasn't arrived. */
#pragma once

void star_load(void);
