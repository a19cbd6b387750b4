/** What the operators share. Nothing below this package is API; what is public is so for Spark's sake. */
@NullMarked
package io.lanework.spark.internal;

import org.jspecify.annotations.NullMarked;
