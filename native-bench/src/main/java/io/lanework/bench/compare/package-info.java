/** The comparison of all join strategies. */
@NullMarked
package io.lanework.bench.compare;

import org.jspecify.annotations.NullMarked;
