/** The operator. It is not API; what is public here is so for Spark's sake. */
@NullMarked
package io.lanework.spark.internal;

import org.jspecify.annotations.NullMarked;
