/** Spark's vectors as columns, and columns as its vectors. A batch is valid until the next one is asked for. */
@NullMarked
package io.lanework.spark.internal.batch;

import org.jspecify.annotations.NullMarked;
