/** Queries derived from TPC-H, planned by hand on the public API, and the benchmarks of predicates and grouping. Money is in cents, a rate in percent, and a date in days since 1970. */
@NullMarked
package io.lanework.bench.queries;

import org.jspecify.annotations.NullMarked;
