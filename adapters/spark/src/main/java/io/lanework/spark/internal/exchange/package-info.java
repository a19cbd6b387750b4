/** Shuffles and broadcasts of batches, which Spark moves as blocks of bytes. */
@NullMarked
package io.lanework.spark.internal.exchange;

import org.jspecify.annotations.NullMarked;
