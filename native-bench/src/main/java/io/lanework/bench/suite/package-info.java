/** The speed and memory targets, and the command that checks them. */
@NullMarked
package io.lanework.bench.suite;

import org.jspecify.annotations.NullMarked;
