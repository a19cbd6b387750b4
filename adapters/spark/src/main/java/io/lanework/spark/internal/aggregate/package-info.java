/** Partial and final aggregates on an {@code Aggregation}, with Spark's own buffers between them. */
@NullMarked
package io.lanework.spark.internal.aggregate;

import org.jspecify.annotations.NullMarked;
