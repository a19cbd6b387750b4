/** Joins, beside DuckDB and fastutil. */
@NullMarked
package io.lanework.bench.joins;

import org.jspecify.annotations.NullMarked;
