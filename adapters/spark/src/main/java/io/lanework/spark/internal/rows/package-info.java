/** The row-based join. It takes over the shuffled hash joins whose types, expressions or order the columnar one does not offer, and cannot spill. */
@NullMarked
package io.lanework.spark.internal.rows;

import org.jspecify.annotations.NullMarked;
