/** What {@code ./lanework shell} imports beside the library. */
@NullMarked
package io.lanework.bench.shell;

import org.jspecify.annotations.NullMarked;
