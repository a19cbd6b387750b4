/** The program behind {@code ./lanework demo}. */
@NullMarked
package io.lanework.bench.demo;

import org.jspecify.annotations.NullMarked;
