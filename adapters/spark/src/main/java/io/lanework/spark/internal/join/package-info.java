/** Shuffled and broadcast joins on a {@code JoinTable}. */
@NullMarked
package io.lanework.spark.internal.join;

import org.jspecify.annotations.NullMarked;
