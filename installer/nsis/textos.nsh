; What the installer says, in Spanish and in English.

!macro Texto nombre es en
  LangString ${nombre} ${LANG_SPANISHINTERNATIONAL} "${es}"
  LangString ${nombre} ${LANG_ENGLISH} "${en}"
!macroend
!define Texto "!insertmacro Texto"

${Texto} Bienvenida \
  "JMAX Panel muestra qué modelo cumple, qué está fallando y qué conviene cambiar.$\r$\n$\r$\nSe instala solo para tu usuario, con su propio Python y sin permisos de administrador.$\r$\n$\r$\nSi ya lo tienes, se actualiza y conserva tus datos, tus ajustes y tus pistas." \
  "JMAX Panel shows which model delivers, what is failing and what to change.$\r$\n$\r$\nIt is installed for your user only, with its own Python and no administrator rights.$\r$\n$\r$\nIf you already have it, it is upgraded, and keeps your data, your settings and your hints."
${Texto} CarpetaTitulo "Carpeta del programa" "Program folder"
${Texto} CarpetaSubtitulo "Elige dónde instalar JMAX Panel." "Choose where to install JMAX Panel."
${Texto} Carpeta \
  "El programa irá en esta carpeta. Tus datos se guardan aparte, en:$\r$\n$Datos" \
  "The program goes in this folder. Your data is kept apart, in:$\r$\n$Datos"
${Texto} FinalTitulo "JMAX Panel está instalado" "JMAX Panel is installed"
${Texto} Final \
  "Lo encontrarás en el menú Inicio.$\r$\n$\r$\nLa orden jmax funciona en las consolas que abras a partir de ahora." \
  "You will find it in the Start menu.$\r$\n$\r$\nThe jmax command works in any console that you open from now on."
${Texto} Abrir "Abrir JMAX Panel" "Open JMAX Panel"
${Texto} Descripcion \
  "Lee y mejora el harness de JMAX" \
  "Read and improve JMAX's harness"

${Texto} WindowsAntiguo \
  "JMAX Panel necesita Windows 10 u 11 de 64 bits." \
  "JMAX Panel needs 64-bit Windows 10 or 11."
${Texto} OtroInstalador \
  "Ya hay otro instalador de JMAX Panel en marcha." \
  "Another JMAX Panel installer is already running."
${Texto} Ajena \
  "En $INSTDIR hay un JMAX u otro programa que no puso este instalador, y no se va a tocar.$\n$\n¿Instalar en $Alternativa?$\n$\nElige No para escoger tú otra carpeta." \
  "$INSTDIR holds a JMAX or another program that this installer did not put there, and it will not be touched.$\n$\nInstall in $Alternativa instead?$\n$\nChoose No to pick another folder yourself."
${Texto} AjenaSinPreguntar \
  "En $INSTDIR hay un JMAX u otro programa que no puso este instalador. No se ha tocado. Elige otra carpeta, por ejemplo con /D=$Alternativa" \
  "$INSTDIR holds a JMAX or another program that this installer did not put there. It has not been touched. Choose another folder, for example with /D=$Alternativa"
${Texto} Cierralo \
  "JMAX Panel está en marcha. Cierra su ventana y las órdenes que usen su Python, y pulsa Reintentar." \
  "JMAX Panel is running. Close its window and any command that uses its Python, then choose Retry."
${Texto} SigueAbierto \
  "JMAX Panel está en marcha, así que no se ha cambiado nada. Ciérralo y vuelve a intentarlo." \
  "JMAX Panel is running, so nothing was changed. Close it and try again."
${Texto} NoSePuedeEscribir \
  "No se puede escribir en $INSTDIR, así que no se ha cambiado nada. Comprueba que hay sitio, o elige otra carpeta." \
  "$INSTDIR cannot be written, so nothing was changed. Check that there is room, or choose another folder."
${Texto} NoSePuedeCambiar \
  "Otro programa tiene abierto algo de $INSTDIR, así que no se ha instalado nada. Cierra los editores y las consolas que estén en esa carpeta y vuelve a intentarlo." \
  "Another program has something open in $INSTDIR, so nothing was installed. Close any editor or console that is in that folder, and try again."
${Texto} NoSePuedeGuardar \
  "No se puede guardar una copia de tus pistas en $Datos\anterior, así que no se ha cambiado nada." \
  "A copy of your hints cannot be saved in $Datos\anterior, so nothing was changed."
${Texto} SinPath \
  "No se ha podido actualizar tu variable PATH con la carpeta de las órdenes, $R0\bin." \
  "Your PATH variable could not be updated with the commands' folder, $R0\bin."
${Texto} Presupuestos \
  "Habías editado presupuestos.py, y una instalación nueva trae el de serie. El tuyo está guardado en $Copia, junto al original (presupuestos.serie.py). Para seguir con tus topes, cópialos a python\Lib\site-packages\jmax\core\presupuestos.py, en la carpeta del programa." \
  "You had edited presupuestos.py, and a new installation brings the standard one. Yours is saved in $Copia, beside the original (presupuestos.serie.py). To keep your caps, copy them to python\Lib\site-packages\jmax\core\presupuestos.py, in the program's folder."

${Texto} QuitarTitulo "Desinstalar JMAX Panel" "Uninstall JMAX Panel"
${Texto} QuitarSubtitulo "Solo se quita lo que se instaló." "Only what was installed is removed."
${Texto} QuitarTexto \
  "Se quitará el programa de $INSTDIR.$\r$\n$\r$\nTus datos, tus pistas y la clave de la base se conservan, y los encontrarás si vuelves a instalarlo." \
  "The program will be removed from $INSTDIR.$\r$\n$\r$\nYour data, your hints and the database key are kept, and you will find them if you install it again."
${Texto} BorrarDatos "&Borrar también mis datos y la clave" "Also &delete my data and the key"
${Texto} BorrarSeguro \
  "Se borrarán los turnos, las calificaciones, las pistas y los ajustes. Sin la clave tampoco se podrá abrir ninguna copia de la base. No se puede deshacer.$\n$\n¿Borrarlos?" \
  "The turns, ratings, hints and settings will be deleted. Without the key, no copy of the database can be opened either. This cannot be undone.$\n$\nDelete them?"
${Texto} QuedanDatos \
  "No se han podido borrar los datos. Lo que queda está en $Datos, y la clave sigue en el Administrador de credenciales, como «JMAX Panel»." \
  "The data could not be deleted. What remains is in $Datos, and the key is still in Credential Manager, as “JMAX Panel”."
${Texto} SinLista \
  "Falta $INSTDIR\${LISTA}, la lista de lo que se instaló, así que no se ha borrado nada." \
  "$INSTDIR\${LISTA}, the list of what was installed, is missing, so nothing was deleted."
${Texto} QuedanArchivos \
  "Otro programa tiene abiertos algunos archivos de $INSTDIR. Ciérralo y desinstala otra vez." \
  "Another program has some files of $INSTDIR open. Close it and uninstall again."
