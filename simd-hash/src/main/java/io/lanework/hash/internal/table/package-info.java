/** The growing table that numbers keys of any columns. Not API. */
@NullMarked
package io.lanework.hash.internal.table;

import org.jspecify.annotations.NullMarked;
