; Installs Bothways for one user, with no administrator. package.py defines VERSION, FOLDER, OUT and KILOBYTES.

!ifndef NSIS_WIN32_MAKENSIS
  Target amd64-unicode ; Debian's NSIS has this one, which runs under 64-bit Wine too.
!endif
Unicode true
SetCompressor /SOLID lzma
SetCompressorDictSize 64
RequestExecutionLevel user
ManifestDPIAware true
Name "Bothways"
BrandingText "Bothways ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Bothways"

!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Bothways"
!define PROJECT "Software\Classes\Bothways.Project"
!define WINDOW "$INSTDIR\bothways-window.exe"
InstallDirRegKey HKCU "${REGISTERED}" "InstallLocation"

VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "Bothways"
VIAddVersionKey "FileDescription" "Bothways installer"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "MIT licence"

!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh
!include x64.nsh
!define MUI_ICON "${FOLDER}\bothways-files\bothways.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing. It is never stopped, as it may hold unsaved work.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Bothways is running. Close it, then retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro RequireClosed
  !insertmacro WaitUntilClosed bothways.exe
  !insertmacro WaitUntilClosed bothways-window.exe
!macroend

; By name, so that whatever the user has saved in the folder stays.
!macro RemoveProgram
  RMDir /r "$INSTDIR\bothways-files"
  RMDir /r "$INSTDIR\bothways-licences"
  Delete "$INSTDIR\bothways.exe"
  Delete "${WINDOW}"
!macroend

!macro AnnounceChanges
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "Bothways needs 64-bit Windows 10 or newer." /SD IDOK
    SetErrorLevel 2
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RequireClosed
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall-bothways.exe"
  ExecWait '"${WINDOW}" --add-to-path'

  SetOutPath "$DOCUMENTS" ; The shortcut starts here.
  CreateShortcut "$SMPROGRAMS\Bothways.lnk" "${WINDOW}" "" "${WINDOW}" 0
  WriteRegStr HKCU "Software\Classes\.bothways" "" "Bothways.Project"
  WriteRegStr HKCU "${PROJECT}" "" "Bothways project"
  WriteRegStr HKCU "${PROJECT}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${PROJECT}\shell\open\command" "" '"${WINDOW}" "%1"'

  WriteRegStr HKCU "${REGISTERED}" "DisplayName" "Bothways"
  WriteRegStr HKCU "${REGISTERED}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${REGISTERED}" "DisplayIcon" "${WINDOW}"
  WriteRegStr HKCU "${REGISTERED}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${REGISTERED}" "UninstallString" '"$INSTDIR\uninstall-bothways.exe"'
  WriteRegStr HKCU "${REGISTERED}" "QuietUninstallString" '"$INSTDIR\uninstall-bothways.exe" /S'
  WriteRegDWORD HKCU "${REGISTERED}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${REGISTERED}" "NoModify" 1
  WriteRegDWORD HKCU "${REGISTERED}" "NoRepair" 1
  !insertmacro AnnounceChanges
SectionEnd

Section Uninstall
  !insertmacro RequireClosed
  ExecWait '"${WINDOW}" --remove-from-path'
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall-bothways.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Bothways.lnk"
  DeleteRegKey HKCU "Software\Classes\.bothways"
  DeleteRegKey HKCU "${PROJECT}"
  DeleteRegKey HKCU "${REGISTERED}"
  !insertmacro AnnounceChanges
SectionEnd
