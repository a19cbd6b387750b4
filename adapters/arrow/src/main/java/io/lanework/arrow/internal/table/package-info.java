/** Named columns whose rows may be yet to gather, and the batches that they are read from and made into. */
@NullMarked
package io.lanework.arrow.internal.table;

import org.jspecify.annotations.NullMarked;
