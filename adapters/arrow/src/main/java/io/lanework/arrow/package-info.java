/**
 * Arrow vectors as Lanework's columns, and joins and sorts of Arrow tables by column name. Start at {@link
 * io.lanework.arrow.ArrowTable}.
 *
 * <p>Nothing here owns, changes or closes its input, which must stay open and unchanged while it is in use: a read of a closed
 * vector reads freed memory. Output comes from the caller's allocator, and a call that fails leaves nothing allocated.
 */
@NullMarked
package io.lanework.arrow;

import org.jspecify.annotations.NullMarked;
