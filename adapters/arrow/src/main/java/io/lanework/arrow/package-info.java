/**
 * Arrow vectors as Lanework's columns, and joins and sorts of Arrow tables by column name. Start at {@link
 * io.lanework.arrow.ArrowTable}.
 *
 * <p>Nothing here owns, changes or closes its input. Once a vector or its dictionary has been closed, cleared, resized or loaded anew,
 * whatever reads a table or a column of it throws {@link java.lang.IllegalStateException}. Output comes from the caller's allocator,
 * and a call that fails leaves nothing allocated.
 */
@NullMarked
package io.lanework.arrow;

import org.jspecify.annotations.NullMarked;
