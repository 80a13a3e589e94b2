@echo off
rem Runs Lakeport from its unpacked archive. JAVA_OPTS goes to the JVM.
setlocal
set "LAKEPORT_LIB=%~dp0..\lib"
if exist "%~dp0..\pom.xml" set "LAKEPORT_LIB=%~dp0..\endpoint-server\target\lib"
if not exist "%LAKEPORT_LIB%" (
  echo lakeport: Build it first, with: mvn -Pdistribution -DskipTests package 1>&2
  exit /b 2
)

set "LAKEPORT_JAVA=java"
if defined JAVA_HOME set "LAKEPORT_JAVA=%JAVA_HOME%\bin\java"
"%LAKEPORT_JAVA%" -version >nul 2>&1
if errorlevel 1 (
  echo lakeport: Java 17 or later is needed, on PATH or in JAVA_HOME. 1>&2
  exit /b 2
)

"%LAKEPORT_JAVA%" "@%~dp0java.options" %JAVA_OPTS% -cp "%LAKEPORT_LIB%\*" io.lakeport.app.cli.Lakeport %*
exit /b %ERRORLEVEL%
