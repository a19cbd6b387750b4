/** Partitioning kernels and their drivers. Not API. */
@NullMarked
package io.lanework.radix.internal;

import org.jspecify.annotations.NullMarked;
