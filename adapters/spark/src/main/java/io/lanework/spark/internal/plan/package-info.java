/** The rules that put Lanework's operators into a plan, in the order in which they run: {@code PreferHashJoins}, {@code UseColumnarExchanges} and
 * {@code ReplaceJoins}. Until the last, each join is still one of Spark's, so that Spark's own rules add sorts, coalesce and split skew for it. */
@NullMarked
package io.lanework.spark.internal.plan;

import org.jspecify.annotations.NullMarked;
