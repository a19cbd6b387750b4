/** Materialization: turns the row ids or carried values of output rows into the columns that were selected. Not API. */
@NullMarked
package io.lanework.joins.internal.output;

import org.jspecify.annotations.NullMarked;
