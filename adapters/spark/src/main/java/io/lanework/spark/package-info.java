/** Lanework's hash join as an operator of Spark SQL. See {@link io.lanework.spark.LaneworkExtensions}. */
@NullMarked
package io.lanework.spark;

import org.jspecify.annotations.NullMarked;
