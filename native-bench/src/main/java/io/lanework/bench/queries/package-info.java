/** Whole queries on the public API beside DuckDB, and the benchmarks of predicates and arithmetic. */
@NullMarked
package io.lanework.bench.queries;

import org.jspecify.annotations.NullMarked;
