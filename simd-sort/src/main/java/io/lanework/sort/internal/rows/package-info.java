/** Sorts of row ids by the values of columns. */
@NullMarked
package io.lanework.sort.internal.rows;

import org.jspecify.annotations.NullMarked;
