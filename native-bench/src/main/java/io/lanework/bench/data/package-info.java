/** Tables derived from TPC-H and TPC-DS. */
@NullMarked
package io.lanework.bench.data;

import org.jspecify.annotations.NullMarked;
