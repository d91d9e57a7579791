@echo off
rem Installs Table Companion if need be, serves it and opens its page.
pushd "%~dp0"
set PYTHON=py -3
%PYTHON% --version >nul 2>&1 || set PYTHON=python
%PYTHON% --version >nul 2>&1 || goto missing
%PYTHON% run.py start && exit /b 0
goto failed
:missing
echo Table Companion needs Python. Install Python 3.14 from python.org, and start again.
:failed
pause
exit /b 1
