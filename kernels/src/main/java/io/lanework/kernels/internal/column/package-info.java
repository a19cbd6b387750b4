/** How a column's values lie in memory, how long they may be read, and the readers that show them to kernels. */
@NullMarked
package io.lanework.kernels.internal.column;

import org.jspecify.annotations.NullMarked;
