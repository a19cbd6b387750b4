/** Lanework in a JVM that is new, that other code has used, or that cancels it. */
@NullMarked
package io.lanework.bench.guest;

import org.jspecify.annotations.NullMarked;
