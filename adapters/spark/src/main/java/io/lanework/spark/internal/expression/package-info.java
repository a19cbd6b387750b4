/** Spark's expressions on batches, and the filter and projection that keep a stage columnar. */
@NullMarked
package io.lanework.spark.internal.expression;

import org.jspecify.annotations.NullMarked;
