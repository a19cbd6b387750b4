/** The memory of one call: its scratch, the input that it retains, and the buffers of its output. */
@NullMarked
package io.lanework.arrow.internal.memory;

import org.jspecify.annotations.NullMarked;
