/** The columnar exchange and join, and the filter and projection that keep their input columnar. A batch is valid until the next one is asked for. */
@NullMarked
package io.lanework.spark.internal.columnar;

import org.jspecify.annotations.NullMarked;
