/**
 * The aggregate functions. To add one, write an {@code Accumulator} with an {@code AggregateFunction} as its constant, and
 * name that in a method of {@code GroupBy}. Nulls, filters, workers, partitions and spilling then come from the table.
 */
@NullMarked
package io.lanework.aggregate.internal.function;

import org.jspecify.annotations.NullMarked;
