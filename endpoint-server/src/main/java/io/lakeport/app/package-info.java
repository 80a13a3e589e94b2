/**
 * The command line, and the composition root that makes a server from all the other packages. No package uses this one.
 */
package io.lakeport.app;
